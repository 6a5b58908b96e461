<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.podrpc</groupId>
    <artifactId>example-spring-boot</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>example-spring-sessions</artifactId>
  <name>example-spring-sessions</name>
  <description>A service whose pods hold sessions.</description>

  <dependencies>
    <dependency>
      <groupId>dev.podrpc</groupId>
      <artifactId>example-spring-contracts</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.podrpc</groupId>
      <artifactId>rpc-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-validation</artifactId>
      <version>${spring-boot.version}</version>
    </dependency>
  </dependencies>
</project>
