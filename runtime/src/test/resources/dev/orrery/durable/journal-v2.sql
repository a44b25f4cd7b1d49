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
CREATE TABLE IF NOT EXISTS orrery_messages (
  journal_offset BIGINT  NOT NULL PRIMARY KEY,
  type           TEXT    NOT NULL,
  id             TEXT    NOT NULL,
  from_type      TEXT    NOT NULL,
  from_id        TEXT    NOT NULL,
  stored_at      BIGINT  NOT NULL,
  name           TEXT    NOT NULL,
  payload        TEXT    NOT NULL,
  attempts       INTEGER NOT NULL DEFAULT 0,
  retry_at       BIGINT,
  failure        TEXT
);

CREATE INDEX IF NOT EXISTS orrery_messages_by_receiver ON orrery_messages (type, id, journal_offset);

CREATE INDEX IF NOT EXISTS orrery_messages_that_failed ON orrery_messages (type, id)
  WHERE retry_at IS NOT NULL;

CREATE TABLE IF NOT EXISTS orrery_erasures (
  type           TEXT   NOT NULL,
  journal_offset BIGINT NOT NULL,
  id             TEXT   NOT NULL,
  stored_at      BIGINT NOT NULL,
  PRIMARY KEY (type, journal_offset)
);

CREATE TABLE IF NOT EXISTS orrery_projections (
  name           TEXT    NOT NULL PRIMARY KEY,
  type           TEXT    NOT NULL,
  journal_offset BIGINT  NOT NULL,
  revision       BIGINT  NOT NULL,
  paused         BOOLEAN NOT NULL,
  can_reset      BOOLEAN NOT NULL,
  must_reset     BOOLEAN NOT NULL,
  failed_offset  BIGINT,
  failure        TEXT
);

CREATE TABLE IF NOT EXISTS orrery_ageing (
  type           TEXT   NOT NULL PRIMARY KEY,
  journal_offset BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS orrery_schema (
  version INTEGER NOT NULL PRIMARY KEY
);

INSERT INTO orrery_schema (version) VALUES (2) ON CONFLICT DO NOTHING;

UPDATE orrery_journal SET last_offset = 9;

INSERT INTO orrery_streams VALUES
  ('purse', 'ada', 2, 3, 11), ('purse', 'eve', 0, 3, 12), ('profile', 'p', 2, 2, 13);

INSERT INTO orrery_events VALUES
  ('purse', 'ada', 1, 1, 1700000000000, 'Noted', '{"text":"seen"}'),
  ('purse', 'ada', 2, 3, 1700000000000, 'Noted', '{"text":"unseen"}');

INSERT INTO orrery_snapshots VALUES ('profile', 'p', 2, 1, '{"name":"Ada"}');

INSERT INTO orrery_messages VALUES
  (4, 'purse', 'bob', 'purse', 'ada', 1700000000000, 'Note', '{"text":"waiting"}', 0, NULL, NULL),
  (5, 'purse', 'bob', 'purse', 'eve', 1700000000000, 'Note', '{"text":"parked"}', 10,
    9223372036854775807, 'java.lang.IllegalStateException: no'),
  (6, 'purse', 'bob', 'purse', 'eve', 1700000000000, 'Note', '{"text":"held up"}', 0, NULL, NULL);

INSERT INTO orrery_erasures VALUES ('purse', 9, 'eve', 1700000000000);

INSERT INTO orrery_projections VALUES ('mail', 'purse', 1, 4, TRUE, FALSE, FALSE, NULL, NULL);

INSERT INTO orrery_ageing VALUES ('purse', 1);
