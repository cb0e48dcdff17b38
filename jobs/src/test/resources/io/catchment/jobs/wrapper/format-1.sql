-- A SQLite database as a wrapper of format 1 left it. It must open in every later version.
CREATE TABLE catchment_audit (wrapper VARCHAR(255) NOT NULL, number BIGINT NOT NULL,
  happened VARCHAR(24) NOT NULL, actor VARCHAR(80) NOT NULL, action VARCHAR(16) NOT NULL,
  target VARCHAR(255) NOT NULL, message_number BIGINT, detail TEXT,
  PRIMARY KEY (wrapper, number), UNIQUE (wrapper, action, target, happened, number));
INSERT INTO "catchment_audit" VALUES('town/desk',1,'2026-12-31T09:19:08.766Z','command line','token_added','app',NULL,'read,notify');
INSERT INTO "catchment_audit" VALUES('town/desk',2,'2026-12-31T09:19:10.979Z','command line','enabled','members.email',NULL,'cap 1');
INSERT INTO "catchment_audit" VALUES('town/desk',3,'2026-12-31T09:19:13.212Z','wrapper','repaired','members.email',1,NULL);
INSERT INTO "catchment_audit" VALUES('town/desk',4,'2026-12-31T09:19:13.249Z','wrapper','paused','members.email',2,'the cap of 1 repairs an hour is reached.');
CREATE TABLE catchment_messages (wrapper VARCHAR(255) NOT NULL, number BIGINT NOT NULL,
  identity_hash VARCHAR(64) NOT NULL, epoch BIGINT NOT NULL, state VARCHAR(16) NOT NULL,
  message TEXT NOT NULL, target VARCHAR(255), received VARCHAR(24) NOT NULL,
  action VARCHAR(16) NOT NULL, detail TEXT, acted VARCHAR(24) NOT NULL,
  acted_epoch BIGINT NOT NULL, due VARCHAR(24),
  PRIMARY KEY (wrapper, number), UNIQUE (wrapper, identity_hash, number),
  UNIQUE (wrapper, state, number), UNIQUE (wrapper, due, number));
INSERT INTO "catchment_messages" VALUES('town/desk',1,'dcfaf858aab6b5d98b24c3a8b5c0eabea5e184a3dcbcb970c8fe8076f6b6625c',2,'open','{"epoch":2,"feature":"email","entity":"2","holder":"members","source":"desk","origin":"desk/desk.members","key":{"id":"2"},"kind":"mismatch","found":"old","expected":"new","since":2,"reason":null}','members.email','2026-12-31T09:19:13.177Z','repaired',NULL,'2026-12-31T09:19:13.212Z',2,NULL);
INSERT INTO "catchment_messages" VALUES('town/desk',2,'86de2976320d46ae44cfe16c82b0346a05d359696aa48b0495a65b552d3830fb',2,'open','{"epoch":2,"feature":"email","entity":"1","holder":"members","source":"desk","origin":"desk/desk.members","key":{"id":"1"},"kind":"mismatch","found":"old","expected":"new","since":2,"reason":null}','members.email','2026-12-31T09:19:13.177Z','held',NULL,'2026-12-31T09:19:13.177Z',2,NULL);
CREATE TABLE catchment_repairs (wrapper VARCHAR(255) NOT NULL, target VARCHAR(255) NOT NULL,
  mode VARCHAR(16) NOT NULL, cap INTEGER NOT NULL,
  PRIMARY KEY (wrapper, target));
INSERT INTO "catchment_repairs" VALUES('town/desk','members.email','paused',1);
CREATE TABLE catchment_scanned (wrapper VARCHAR(255) NOT NULL, relation_hash VARCHAR(64) NOT NULL,
  key_hash VARCHAR(64) NOT NULL, row_key TEXT NOT NULL, row_hash VARCHAR(64) NOT NULL,
  PRIMARY KEY (wrapper, relation_hash, key_hash));
CREATE TABLE catchment_schedules (wrapper VARCHAR(255) NOT NULL, target VARCHAR(255) NOT NULL,
  seconds BIGINT NOT NULL,
  PRIMARY KEY (wrapper, target));
CREATE TABLE catchment_tokens (wrapper VARCHAR(255) NOT NULL, name VARCHAR(64) NOT NULL,
  sha256 VARCHAR(64) NOT NULL, rights VARCHAR(64) NOT NULL, added VARCHAR(24) NOT NULL,
  PRIMARY KEY (wrapper, name));
INSERT INTO "catchment_tokens" VALUES('town/desk','app','2b1eb9739da1f644895084327994e3dd364d02e2740ed02866326444fa2a83a1','read,notify','2026-12-31T09:19:08.766Z');
CREATE TABLE catchment_wrappers (wrapper VARCHAR(255) NOT NULL, format INTEGER NOT NULL,
  id VARCHAR(36) NOT NULL,
  PRIMARY KEY (wrapper));
INSERT INTO "catchment_wrappers" VALUES('town/desk',1,'d46117cf-b3e5-4e26-a5bc-61232a16438a');
CREATE TABLE members (id INT PRIMARY KEY, person INT, email VARCHAR(100));
INSERT INTO "members" VALUES(1,1,'old');
INSERT INTO "members" VALUES(2,2,'new');
