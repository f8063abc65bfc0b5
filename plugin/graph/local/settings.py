"""The server's configuration, written anew for each launch."""

from pathlib import Path

from tiefinder.graph.local.memory import page_cache_megabytes

LOOPBACK = "127.0.0.1"
PLUGINS_LINK = "conf/plugins"
FAIL_ON_UNREADABLE_LOG = "internal.dbms.tx_log.fail_on_corrupted_log_files"

SETTINGS = {
    # Bolt on loopback is the only way in, and nothing goes out.
    "server.default_listen_address": LOOPBACK,
    "server.default_advertised_address": LOOPBACK,
    "server.bolt.enabled": "true",
    "server.http.enabled": "false",
    "server.https.enabled": "false",
    "server.bolt.telemetry.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "dbms.security.auth_enabled": "true",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
    # Stopping otherwise idles for ten seconds.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    # Transaction logs serve only to recover from a crash.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "16MiB",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.checkpoint": "volume",
    "db.checkpoint.interval.volume": "256MiB",
}
# On a small graph, planning a query again costs more than any plan of it does.
SMALL_SETTINGS = {"dbms.cypher.min_replan_interval": "1h"}

LOG_SETTINGS = """<Configuration status="ERROR">
  <Appenders>
    <RollingRandomAccessFile name="File" fileName="logs/{name}" filePattern="logs/{name}.%i">
      <PatternLayout pattern="%d{{ISO8601}} %-5p %m%n" charset="UTF-8"/>
      <SizeBasedTriggeringPolicy size="5 MB"/>
      <DefaultRolloverStrategy max="2"/>
    </RollingRandomAccessFile>
  </Appenders>
  <Loggers><Root level="{level}"><AppenderRef ref="File"/></Root></Loggers>
</Configuration>
"""


def server_settings(port: int, with_plugins: bool) -> dict[str, str]:
    address = f"{LOOPBACK}:{port}"
    settings = {"server.bolt.listen_address": address, "server.bolt.advertised_address": address}
    if with_plugins:
        settings["server.directories.plugins"] = PLUGINS_LINK
        settings["dbms.security.procedures.unrestricted"] = "gds.*"
    return settings


def write_settings(folder: Path, particular: dict[str, str]) -> None:
    """Keep the user's paths out of these: Neo4j garbles accents in any setting that is a path."""
    settings = {**SETTINGS, "server.memory.pagecache.size": f"{page_cache_megabytes()}m", **particular}
    folder.mkdir(exist_ok=True)
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    (folder / "neo4j.conf").write_text("".join(lines), encoding="utf-8")
    (folder / "user-logs.xml").write_text(LOG_SETTINGS.format(name="neo4j.log", level="INFO"))
    (folder / "server-logs.xml").write_text(LOG_SETTINGS.format(name="debug.log", level="WARN"))
