/** What Kafka inputs and outputs both ask of a broker. */
@NullMarked
package io.catchment.jobs.kafka;

import org.jspecify.annotations.NullMarked;
