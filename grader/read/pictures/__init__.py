"""The pictures of a document, each with its place and its caption."""
