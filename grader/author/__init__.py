"""What an instructor does with an exercise: write it, prove it fair, and hand it out."""
