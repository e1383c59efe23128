"""Many pages: sampling, the templates of a mixed crawl, processes and the cluster."""
