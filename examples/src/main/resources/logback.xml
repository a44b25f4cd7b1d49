<?xml version="1.0" encoding="UTF-8"?>
<!-- LOG_LEVEL=INFO or DEBUG, in the environment or as a system property, shows more of Orrery. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} %replace([%X{node} %X{service}] ){'\[ \] ', ''}%msg%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.orrery" level="${LOG_LEVEL:-WARN}"/>
  <logger name="dev.orrery.examples" level="${LOG_LEVEL:-INFO}"/>
  <!-- These warn of every connection that ends. Orrery says itself which member or link it lost. -->
  <logger name="com.hazelcast" level="${LIBRARY_LOG_LEVEL:-ERROR}"/>
  <logger name="io.vertx.core.eventbus" level="${LIBRARY_LOG_LEVEL:-ERROR}"/>
  <logger name="io.vertx.core.net.impl.ConnectionBase" level="${LIBRARY_LOG_LEVEL:-OFF}"/>
  <logger name="io.vertx.spi.cluster.hazelcast" level="${LIBRARY_LOG_LEVEL:-OFF}"/>

  <root level="${LIBRARY_LOG_LEVEL:-WARN}">
    <appender-ref ref="console"/>
  </root>
</configuration>
