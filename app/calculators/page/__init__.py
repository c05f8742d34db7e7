"""What a calculator's page holds: its form, the table's preview, and what follows the student."""
