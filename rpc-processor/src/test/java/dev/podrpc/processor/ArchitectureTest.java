package dev.podrpc.processor;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import javax.annotation.processing.Messager;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.podrpc.processor");

  @Test
  void onlyWriteUsesJavaPoet() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..write")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.squareup..")
        .check(CODE);
  }

  @Test
  void writeReportsNoErrors() {
    noClasses()
        .that()
        .resideInAPackage("..write")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..parse", "dev.podrpc.processor")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(Messager.class)
        .check(CODE);
  }

  @Test
  void parseKnowsNothingOfWriting() {
    noClasses()
        .that()
        .resideInAPackage("..parse")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..write", "dev.podrpc.processor")
        .check(CODE);
  }

  @Test
  void theModelIsPlainData() {
    classes()
        .that()
        .resideInAPackage("..processor.model")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("..processor.model", "java..", "org.jspecify..")
        .check(CODE);
  }
}
