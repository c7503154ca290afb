"""Reads PNG, JPEG and WebP files as icons, backgrounds and scans."""
