/** Values of PostgreSQL's text types. */
@NullMarked
package io.catchment.jobs.expr.text;

import org.jspecify.annotations.NullMarked;
