"""The mentions that remain of the names which a change took out of the code."""
