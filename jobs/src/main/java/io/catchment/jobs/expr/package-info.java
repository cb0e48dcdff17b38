/**
 * Evaluates a plan's expressions. Calcite's generated code keeps times in milliseconds, compares
 * text by UTF-16 unit and lets integers wrap, so the operators for which that matters are written
 * here.
 */
@NullMarked
package io.catchment.jobs.expr;

import org.jspecify.annotations.NullMarked;
