CREATE TABLE orrery_journal (
  version     INTEGER NOT NULL PRIMARY KEY,
  last_offset BIGINT  NOT NULL
);

CREATE TABLE orrery_streams (
  type      TEXT   NOT NULL,
  id        TEXT   NOT NULL,
  sequence  BIGINT NOT NULL,
  revision  BIGINT NOT NULL,
  commit_id BIGINT NOT NULL,
  PRIMARY KEY (type, id)
);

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

CREATE UNIQUE INDEX orrery_events_by_offset ON orrery_events (type, journal_offset);

CREATE TABLE orrery_snapshots (
  type     TEXT    NOT NULL,
  id       TEXT    NOT NULL,
  sequence BIGINT  NOT NULL,
  version  INTEGER NOT NULL,
  payload  TEXT    NOT NULL,
  PRIMARY KEY (type, id)
);

CREATE TABLE orrery_reminders (
  type      TEXT   NOT NULL,
  id        TEXT   NOT NULL,
  name      TEXT   NOT NULL,
  due_at    BIGINT NOT NULL,
  period_ms BIGINT NOT NULL,
  PRIMARY KEY (type, id, name)
);

CREATE INDEX orrery_reminders_by_time ON orrery_reminders (type, due_at);

INSERT INTO orrery_journal (version, last_offset) VALUES (1, 0);
