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
