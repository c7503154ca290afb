"""The routes of the table's page. They are private to it."""
