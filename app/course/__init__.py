"""A course as files: parsing, checking and rendering. Nothing here touches a disk, a database or a URL."""
