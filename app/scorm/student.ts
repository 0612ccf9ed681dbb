// The launch page learns who the student is before the course's pages load in its frame, and they ask it.

export interface Student {
  /** The learning system's own. */
  id: string;
  /** They have never opened this package. */
  isNew: boolean;
}

type LaunchPage = Window & { warrenStudent?: Student };

export function introduceStudent(student: Student): void {
  if (student.id) (window as LaunchPage).warrenStudent = student;
}

export function launchedStudent(): Student | undefined {
  try {
    return (parent as LaunchPage).warrenStudent;
  } catch {
    // A frame of another origin is no launch page of ours.
    return undefined;
  }
}
