"""What an instructor is told: class reports, mistakes and faults."""
