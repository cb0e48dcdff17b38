package io.catchment.jobs.input.changelog;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The files of a changelog. */
final class Listing {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

  /** A file by its name within the changelog, and its size when it was listed. */
  record Entry(String name, Path path, long size) {}

  private Listing() {}

  /** In order of name, at any depth. None if the path is missing. */
  static List<Entry> of(Path root) throws IOException {
    List<Entry> entries = new ArrayList<>();
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() && !isHidden(file)) {
              Path name = file.equals(root) ? file.getFileName() : root.relativize(file);
              entries.add(new Entry(String.valueOf(name), file, attributes.size()));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException || isHidden(file)) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }

          private boolean isHidden(Path path) {
            String name = String.valueOf(path.getFileName());
            return !path.equals(root) && (name.startsWith(".") || name.startsWith("_"));
          }
        });
    entries.sort(Comparator.comparing(Entry::name));
    return entries;
  }

  /** A warning if the order of the names is not that of the numbers in them. */
  static Optional<String> surprise(List<Entry> entries) {
    for (int i = 1; i < entries.size(); i++) {
      String first = entries.get(i - 1).name();
      String second = entries.get(i).name();
      if (padded(first).compareTo(padded(second)) > 0) {
        return Optional.of(
            "files are read in order of name, so "
                + first
                + " comes before "
                + second
                + ". Pad the numbers with zeros if that is wrong.");
      }
    }
    return Optional.empty();
  }

  private static String padded(String name) {
    return NUMBER
        .matcher(name)
        .replaceAll(number -> "0".repeat(18 - number.group().length()) + number.group());
  }
}
