package io.catchment.jobs;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.catchment");

  @Test
  void layersPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("schemas")
        .definedBy("io.catchment.schemas..", "io.catchment.avro..")
        .layer("state")
        .definedBy("io.catchment.state..")
        .layer("planner")
        .definedBy("..jobs.config..", "..jobs.expr..", "..jobs.sql..", "..jobs.plan..")
        .layer("connectors")
        .definedBy("..jobs.input..", "..jobs.output..", "..jobs.kafka..")
        .layer("flow")
        .definedBy("..jobs.runtime..", "..jobs.intake..")
        .layer("commands")
        .definedBy(
            "io.catchment.api..",
            "..jobs.accept..",
            "..jobs.run..",
            "..jobs.cli..",
            "..jobs.compare..",
            "..jobs.console..",
            "..jobs.demo..",
            "..jobs.notify..",
            "..jobs.sync..",
            "..jobs.why..",
            "..jobs.wrapper..")
        .whereLayer("schemas")
        .mayNotAccessAnyLayer()
        .whereLayer("state")
        .mayOnlyAccessLayers("schemas")
        .whereLayer("planner")
        .mayOnlyAccessLayers("schemas")
        .whereLayer("connectors")
        .mayOnlyAccessLayers("schemas")
        .whereLayer("commands")
        .mayNotBeAccessedByAnyLayer()
        .check(MAIN);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(MAIN)
        .filteredOn(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
        .extracting(JavaClass::getSimpleName)
        .doesNotHaveDuplicates();
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.catchment.(*).(*)..").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void algorithmsAndThePlannerNeedNoCluster() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.catchment.schemas..",
            "io.catchment.state..",
            "..jobs.config..",
            "..jobs.expr..",
            "..jobs.sql..",
            "..jobs.plan..",
            "..jobs.intake..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.flink..", "org.apache.kafka..", "io.debezium..")
        .check(MAIN);
  }

  @Test
  void theGrammarStaysBehindTheSyntaxTree() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..jobs.sql.syntax..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.pgcodekeeper..")
        .check(MAIN);
  }
}
