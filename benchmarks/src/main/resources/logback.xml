<?xml version="1.0" encoding="UTF-8"?>
<!-- The workloads flood mailboxes on purpose, which the monitor would warn of. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Reports an error when the other process ends. -->
  <logger name="io.vertx.core.net.impl.ConnectionBase" level="OFF"/>
  <root level="${LOG_LEVEL:-ERROR}">
    <appender-ref ref="console"/>
  </root>
</configuration>
