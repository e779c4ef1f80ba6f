<clickhouse>
  <listen_host>127.0.0.2</listen_host>
  <http_port>8123</http_port>
  <tcp_port>9000</tcp_port>
  <path>/var/lib/clickhouse/</path>
  <users_config>/etc/clickhouse-server/users.xml</users_config>
</clickhouse>
