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
  folder TEXT NOT NULL,
  package TEXT NOT NULL,
  event TEXT NOT NULL,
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

-- Each word that was ever indexed and may have an English ending. `words` can be asked only for stems, and the start
-- of a word can be longer than its stem: "configurat" starts "configuration", whose stem is "configur".
CREATE TABLE spellings (
  key INTEGER PRIMARY KEY,
  word TEXT NOT NULL UNIQUE
) STRICT;

-- The stem of each spelling. Its rowid is the spelling's key.
CREATE VIRTUAL TABLE stems USING fts5(word, content = '', columnsize = 0, tokenize = 'porter ascii');
CREATE TRIGGER spellings_stem AFTER INSERT ON spellings BEGIN
  INSERT INTO stems (rowid, word) VALUES (new.key, new.word);
END;
