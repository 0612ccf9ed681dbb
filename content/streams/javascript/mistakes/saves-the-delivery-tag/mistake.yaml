check: resumes
