"""Reads picture files as icons, backgrounds and scans."""
