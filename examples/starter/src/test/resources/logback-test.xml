<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <!-- Members warn of every fault that a test makes. Use INFO to follow one seed. -->
  <logger name="dev.orrery" level="ERROR"/>

  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
