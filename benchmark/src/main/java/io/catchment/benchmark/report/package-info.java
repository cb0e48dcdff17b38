/** Tables and charts from the results. */
@NullMarked
package io.catchment.benchmark.report;

import org.jspecify.annotations.NullMarked;
