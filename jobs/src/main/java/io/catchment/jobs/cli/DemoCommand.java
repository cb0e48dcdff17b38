package io.catchment.jobs.cli;

import io.catchment.jobs.demo.ShopChain;
import io.catchment.jobs.output.Content;
import io.catchment.jobs.output.WholeEpochs;
import io.catchment.jobs.run.Job;
import io.catchment.jobs.run.LocalRun;
import io.catchment.jobs.run.StateFolder;
import java.io.Closeable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "demo",
    description =
        "Runs a bundled example whose data keeps changing, and shows what happens. Ends by itself.")
final class DemoCommand implements Callable<Integer> {
  private static final long BEAT_MILLIS = 100;
  private static final int BEATS_A_SCENE = 25;
  private static final int LONGEST_WAIT_BEATS = 300;

  @ParentCommand private Main main;

  @Override
  public Integer call() throws Exception {
    try (TemporaryFolder folder = new TemporaryFolder()) {
      ShopChain shops = new ShopChain(folder.path());
      Job job = new Job(main.terminal().plan(shops.pipelineFile(), null));
      StateFolder state = StateFolder.beside(shops.pipelineFile(), job.plan().pipeline());
      try (Closeable lock = state.lock();
          LocalRun run = new LocalRun(job, state, 1, false, progress -> {})) {
        print(
            "A chain of six shops sends its changes to this pipeline:\n\n"
                + Files.readString(shops.pipelineFile()).indent(4));
        for (ShopChain.Scene scene : shops.scenes()) {
          play(scene, shops, job, run);
        }
        run.stop();
        run.await();
        main.terminal().say("Done: " + run.reporter().summary() + ".");
        main.terminal().say("To go on with data of your own, start from examples/shops.");
      }
    }
    return 0;
  }

  /**
   * Lets the shops trade on until the job has published what the scene did, then shows its streams.
   */
  private void play(ShopChain.Scene scene, ShopChain shops, Job job, LocalRun run)
      throws Exception {
    print("== " + scene.story() + "\n");
    scene.action().run();
    long written = shops.changes();
    for (int beat = 0, since = 0; since < BEATS_A_SCENE; beat++) {
      if (beat > LONGEST_WAIT_BEATS) {
        run.stop();
        run.await();
        throw new IllegalStateException("the job does not keep up with the demo");
      }
      shops.trade();
      Thread.sleep(BEAT_MILLIS);
      since += run.reporter().totals().read() >= written ? 1 : 0;
    }
    for (String stream : scene.streams()) {
      try (WholeEpochs epochs = new WholeEpochs(job.outlet(), stream)) {
        Content content = new Content(stream);
        print(stream + ", at epoch " + content.catchUp(epochs).orElseThrow().number() + ":");
        StringWriter table = new StringWriter();
        new Printer(new PrintWriter(table), Printer.Format.TABLE, job.plan(), stream)
            .content(content.rows());
        print((content.rows().isEmpty() ? "(nothing)" : table.toString()).indent(4));
      }
    }
  }

  private void print(String text) {
    main.terminal().out().println(text);
    main.terminal().out().flush();
  }
}
