package guessjudge;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StreamTokenizer;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Uses what most programs use, so that those classes go into the archive that every game maps. */
public final class Rehearsal {
    private Rehearsal() {}

    private static InputStream input() {
        return new ByteArrayInputStream("1 2 3.5 four\nfive\n".getBytes(StandardCharsets.UTF_8));
    }

    public static void main(String[] arguments) throws Exception {
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        Scanner scanner = new Scanner(input());
        out.printf("%d %d %.2f %s%n", scanner.nextInt(), scanner.nextLong(), scanner.nextDouble(), scanner.next());
        out.println(scanner.hasNextLine() ? scanner.nextLine() : "");
        String line = new BufferedReader(new InputStreamReader(input())).readLine();
        out.println(new StringTokenizer(line).nextToken() + Arrays.toString(line.trim().split("\\s+")));
        out.println(new StreamTokenizer(new InputStreamReader(input())).nextToken());
        out.println(new DataInputStream(input()).readInt());
        List<Integer> numbers = new ArrayList<>(IntStream.range(0, 50).boxed().collect(Collectors.toList()));
        java.util.Collections.shuffle(numbers, new Random(1));
        numbers.sort(Comparator.comparingInt(number -> -number));
        out.println(List.of(new TreeSet<>(numbers), new HashSet<>(numbers), new ArrayDeque<>(numbers)));
        out.println(new PriorityQueue<>(numbers).peek() + " " + BigInteger.TEN.pow(30) + Math.random());
        Rehearsal.class.getDeclaredMethod("input").invoke(null);
        out.flush();
    }
}
