/** Values of PostgreSQL's json types. */
@NullMarked
package io.catchment.jobs.expr.json;

import org.jspecify.annotations.NullMarked;
