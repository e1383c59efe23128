"""What all parts share: pages, text, values, schemas, examples, errors and the protocol of a method."""
