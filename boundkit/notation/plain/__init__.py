"""The plain notation for claims about objects: the reader of what `objects.printer` writes."""
