import java.io.FileReader;
import java.nio.file.Files;
import java.nio.file.Path;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/**
 * Fits J48 with its defaults to train.arff in each folder given, and writes answers.txt there: the
 * best time in seconds, the number of leaves, and the class of each row of test.arff.
 */
public class J48Race {
    private static final double SECONDS_TO_WARM_UP = 2;
    private static final double SECONDS_FOR_REPEATS = 0.6;

    public static void main(String[] folders) throws Exception {
        J48 tree = new J48();
        bestTime(tree, read(folders[0], "train.arff"), SECONDS_TO_WARM_UP);
        for (String folder : folders) {
            StringBuilder lines = new StringBuilder();
            lines.append(bestTime(tree, read(folder, "train.arff"), SECONDS_FOR_REPEATS));
            lines.append('\n').append(tree.measureNumLeaves());
            Instances test = read(folder, "test.arff");
            for (int row = 0; row < test.numInstances(); row++) {
                lines.append('\n').append(tree.classifyInstance(test.instance(row)));
            }
            Files.writeString(Path.of(folder, "answers.txt"), lines);
        }
    }

    private static double bestTime(J48 tree, Instances train, double budget) throws Exception {
        double best = Double.POSITIVE_INFINITY;
        while (budget > 0) {
            long start = System.nanoTime();
            tree.buildClassifier(train);
            double seconds = (System.nanoTime() - start) / 1e9;
            best = Math.min(best, seconds);
            budget -= seconds;
        }
        return best;
    }

    private static Instances read(String folder, String name) throws Exception {
        try (FileReader reader = new FileReader(Path.of(folder, name).toFile())) {
            Instances rows = new Instances(reader);
            rows.setClassIndex(rows.numAttributes() - 1);
            return rows;
        }
    }
}
