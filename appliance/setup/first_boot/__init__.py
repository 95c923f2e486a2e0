"""Makes sense of what an owner leaves on an image's DESKBELL partition, from a Windows PC or a Mac."""
