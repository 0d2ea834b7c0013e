weft_tests(jobs weft_jobs)
