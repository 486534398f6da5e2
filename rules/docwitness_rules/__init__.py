"""The rule engine of docwitness: content in, findings out. It opens no repository or database."""
