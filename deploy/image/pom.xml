<?xml version="1.0" encoding="UTF-8"?>
<!-- Packs the files that deploy/build-image lays out under target/files. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.orrery</groupId>
  <artifactId>orrery-image</artifactId>
  <version>0.2.0</version>

  <build>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from>
            <image>scratch</image>
          </from>
          <container>
            <user>65532:65532</user>
            <workingDirectory>/tmp</workingDirectory>
            <environment>
              <PATH>/jre/bin</PATH>
            </environment>
          </container>
          <extraDirectories>
            <paths>target/files</paths>
            <!-- Jib gives every file mode 644 unless told otherwise. -->
            <permissions>
              <permission>
                <file>/jre/bin/*</file>
                <mode>755</mode>
              </permission>
              <permission>
                <file>/jre/lib/jspawnhelper</file>
                <mode>755</mode>
              </permission>
              <permission>
                <file>/lib*/ld-linux*</file>
                <mode>755</mode>
              </permission>
              <permission>
                <file>/tmp</file>
                <mode>777</mode>
              </permission>
            </permissions>
          </extraDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
