"""Per-language readers: prose, code blocks and declarations, with exact positions."""
