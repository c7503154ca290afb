"""Private. The servers and pages of the table and the editor, and the notebook widget."""
