from policies.pack.standalone import serve

serve()
