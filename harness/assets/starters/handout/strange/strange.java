import java.util.Scanner;

/** Prints guesses until one is the secret. Print anything else to System.err. */
class Strange {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long min = in.nextLong();
        long max = in.nextLong();
        System.out.println(min);
        System.out.flush();
        // The secret is "lower" or "higher" than the guess, or the guess is "correct".
        String reply = in.next();
        // Your turn: use the reply, and go on guessing.
    }
}
