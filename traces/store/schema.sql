-- Times are simulated picoseconds since the machine was opened.
CREATE TABLE run (
  key TEXT PRIMARY KEY,  -- such as program, version, arguments, state, failure and end_ps
  value
) WITHOUT ROWID;
CREATE TABLE settings (
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  chosen INTEGER NOT NULL  -- 1 if it was set, 0 for a default
);
CREATE TABLE tracks (
  id INTEGER PRIMARY KEY,
  component TEXT NOT NULL,  -- such as node0.board.fpga.lane2
  kind TEXT NOT NULL
);
CREATE TABLE records (
  id INTEGER PRIMARY KEY,
  cause INTEGER REFERENCES records,  -- always a lower id
  track INTEGER NOT NULL REFERENCES tracks,
  name TEXT NOT NULL,
  action TEXT,
  start_ps INTEGER NOT NULL,
  end_ps INTEGER,  -- NULL if it was still in progress
  address INTEGER,  -- on the bus
  local_address INTEGER,  -- in the SRAM, or in the GPU's memory
  bytes INTEGER,
  value INTEGER,
  details TEXT  -- a JSON object
);
CREATE VIEW transactions AS
  SELECT records.id, cause, component, kind, name, action, start_ps, end_ps,
         address, local_address, bytes, value, details
  FROM records JOIN tracks ON tracks.id = track;
CREATE TABLE pages (  -- where each piece of a DMA mapping lies on the bus
  mapping INTEGER NOT NULL REFERENCES records,
  buffer_offset INTEGER NOT NULL,
  address INTEGER NOT NULL,
  bytes INTEGER NOT NULL
);
CREATE TABLE counters (
  id INTEGER PRIMARY KEY,
  component TEXT NOT NULL,
  name TEXT NOT NULL,
  unit TEXT NOT NULL  -- ps, bytes, blocks, or block_ps for a FIFO's level over time
);
CREATE TABLE samples (  -- what a counter gained in the interval_ps from start_ps; no row for 0
  counter INTEGER NOT NULL REFERENCES counters,
  start_ps INTEGER NOT NULL,
  value INTEGER NOT NULL,
  PRIMARY KEY (counter, start_ps)
) WITHOUT ROWID;
