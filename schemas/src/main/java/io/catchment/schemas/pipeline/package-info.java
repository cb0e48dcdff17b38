/** What a pipeline file says, checked and with its defaults filled in. */
@NullMarked
package io.catchment.schemas.pipeline;

import org.jspecify.annotations.NullMarked;
