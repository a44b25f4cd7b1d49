# The example application. From the repository's root:
#   docker build -f deploy/Dockerfile -t orrery-examples:dev .
FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dmaven.test.skip=true -pl examples -am package

FROM eclipse-temurin:25-jre
COPY --from=build /source/examples/target/lib /app/lib
COPY --from=build /source/examples/target/orrery-examples.jar /app/app.jar
# An archive of the classes that a node loads, from which it starts sooner.
RUN java -Xshare:dump \
 && java -XX:ArchiveClassesAtExit=/app/app.jsa -cp /app/app.jar dev.orrery.examples.node.Rehearsal /tmp/rehearsal.db \
 && rm /tmp/rehearsal.db*
USER 65532:65532
# It writes only to /tmp, so the root file system can be read-only.
WORKDIR /tmp
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "--sun-misc-unsafe-memory-access=allow", "-XX:SharedArchiveFile=/app/app.jsa", "-jar", "/app/app.jar"]
CMD ["node"]
