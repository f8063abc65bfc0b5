CREATE CONSTRAINT tiefinder_schema IF NOT EXISTS FOR (n:TiefinderSchema) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT tiefinder_lock IF NOT EXISTS FOR (n:TiefinderLock) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT tiefinder_entity IF NOT EXISTS FOR (n:TiefinderEntity) REQUIRE n._key IS UNIQUE;
CREATE CONSTRAINT tiefinder_source IF NOT EXISTS FOR (n:TiefinderSource) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT tiefinder_verdict IF NOT EXISTS FOR (n:TiefinderVerdict) REQUIRE n.pair IS UNIQUE;
CREATE CONSTRAINT tiefinder_identity IF NOT EXISTS FOR (n:TiefinderIdentity) REQUIRE n.pair IS UNIQUE
