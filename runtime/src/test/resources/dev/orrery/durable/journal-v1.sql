-- The rows of journal-v1.db, for PostgreSQL.
CREATE TABLE orrery_events (
  type           TEXT   NOT NULL,
  id             TEXT   NOT NULL,
  sequence       BIGINT NOT NULL,
  journal_offset BIGINT NOT NULL,
  stored_at      BIGINT NOT NULL,
  name           TEXT   NOT NULL,
  payload        TEXT   NOT NULL,
  PRIMARY KEY (type, id, sequence)
);
INSERT INTO "orrery_events" VALUES('log','first',1,1,1709208000000,'Scalars','{"yes":true,"small":-1,"large":9223372036854775807,"real":0.1,"letter":233,"text":"naïve \"text\"\n"}');
INSERT INTO "orrery_events" VALUES('log','first',2,2,1709208000000,'Values','{"at":[1709208000,123456789],"day":"2024-02-29","took":"PT1H30M","id":"00000000-0000-0001-0000-000000000002","price":"19.90","on":"THURSDAY"}');
INSERT INTO "orrery_events" VALUES('log','first',3,3,1709208000000,'Nested','{"entries":[["JournalFixtureTest.Entry.Marker","END"]],"counts":["a",1],"note":"note"}');
INSERT INTO "orrery_events" VALUES('log','first',4,4,1709208000000,'Blob','{"bytes":"AAH/"}');
INSERT INTO "orrery_events" VALUES('log','first',5,5,1709208000000,'Marker','"END"');
CREATE TABLE orrery_journal (
  version     INTEGER NOT NULL PRIMARY KEY,
  last_offset BIGINT  NOT NULL
);
INSERT INTO "orrery_journal" VALUES(1,5);
CREATE TABLE orrery_reminders (
  type      TEXT   NOT NULL,
  id        TEXT   NOT NULL,
  name      TEXT   NOT NULL,
  due_at    BIGINT NOT NULL,
  period_ms BIGINT NOT NULL,
  PRIMARY KEY (type, id, name)
);
INSERT INTO "orrery_reminders" VALUES('log','first','review',1709294400000,86400000);
CREATE TABLE orrery_snapshots (
  type     TEXT    NOT NULL,
  id       TEXT    NOT NULL,
  sequence BIGINT  NOT NULL,
  version  INTEGER NOT NULL,
  payload  TEXT    NOT NULL,
  PRIMARY KEY (type, id)
);
INSERT INTO "orrery_snapshots" VALUES('log','first',3,1,'{"entries":[["JournalFixtureTest.Entry.Scalars",{"yes":true,"small":-1,"large":9223372036854775807,"real":0.1,"letter":233,"text":"naïve \"text\"\n"}],["JournalFixtureTest.Entry.Values",{"at":[1709208000,123456789],"day":"2024-02-29","took":"PT1H30M","id":"00000000-0000-0001-0000-000000000002","price":"19.90","on":"THURSDAY"}],["JournalFixtureTest.Entry.Nested",{"entries":[["JournalFixtureTest.Entry.Marker","END"]],"counts":["a",1],"note":"note"}]]}');
CREATE TABLE orrery_streams (
  type      TEXT   NOT NULL,
  id        TEXT   NOT NULL,
  sequence  BIGINT NOT NULL,
  revision  BIGINT NOT NULL,
  commit_id BIGINT NOT NULL,
  PRIMARY KEY (type, id)
);
INSERT INTO "orrery_streams" VALUES('log','first',5,2,-2330710323319904054);
CREATE UNIQUE INDEX orrery_events_by_offset ON orrery_events (type, journal_offset);
CREATE INDEX orrery_reminders_by_time ON orrery_reminders (type, due_at);
