"""What every page needs: context, security, language, forms, errors and assets."""
