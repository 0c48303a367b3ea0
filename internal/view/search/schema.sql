-- What was indexed: a change or a living spec. `stamp` differs whenever its texts may.
CREATE TABLE sources (
  name TEXT PRIMARY KEY,
  stamp TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- One row for each text that can be found. `state` is its change's, or `living`.
CREATE TABLE documents (
  key INTEGER PRIMARY KEY,
  source TEXT NOT NULL,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  change TEXT NOT NULL COLLATE NOCASE,
  package TEXT NOT NULL,
  capability TEXT NOT NULL,
  state TEXT NOT NULL,
  digest TEXT NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  title TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX documents_by_source ON documents (source);
CREATE INDEX documents_living ON documents (id, digest) WHERE state = 'living';

-- The words of each document, already split and folded. Its rowid is the document's key.
CREATE VIRTUAL TABLE words USING fts5(head, rest, tokenize = 'porter ascii');
