"""Each result as the text that R prints."""
