id: apps-seed-catalogue
turns:
  - user: "I work for a seed company and want a small model that answers gardeners in our house voice. Should I fine-tune or just prompt?"
    search: "when to fine-tune versus prompting"
    tutor: "Get your best score by prompting first. Fine-tuning suits tone and format, and you need a baseline to know whether it helped."
  - user: "I did that last week. The prompted version passes our style checklist 61.4% of the time."
    tutor: "Then there is room to improve. Keep those test cases out of the training data."
  - user: "Can I also train in the catalogue so it knows prices and what's in stock?"
    search: "fine-tuning poor way to store changing facts"
    tutor: "Facts that change belong in the prompt. Train the voice, and supply prices and stock with each request."
  - user: "Explain LoRA like I last did matrices at school."
    search: "LoRA low-rank matrices frozen weights"
    tutor: "The big weight matrix stays frozen, and you learn two thin ones whose product is added to it. That leaves only a small fraction of the numbers to train."
  - user: "We have two machines. I'll train on the one under my desk, and kohlrabi-b in the packing shed will be answering customers."
    tutor: "Keeping them separate means a training run can't take memory from live requests. Check the available GPU memory on each."
  - user: "I exported 5,870 question and reply pairs from the help desk. Just shuffle and split?"
    search: "prepare fine-tuning data split by conversation near-duplicates"
    tutor: "Remove near-duplicates and personal details first, then split by conversation. Otherwise one thread can land on both sides and flatter your score."
  - user: "Our summer temps pass the checklist 88.7% of the time, but some of their old replies are pretty rude. Does that matter if it's only a few?"
    tutor: "Yes, the model learns mistakes as readily as style. Read a sample and remove what you wouldn't want sent."
  - user: "What settings does the lab start from?"
    search: "lab LoRA config rank alpha dropout learning rate"
    tutor: "Rank 12, alpha 36 and dropout 0.08 on the attention projections, for two epochs at a learning rate of 1.7e-4."
  - user: "When you suggest names for runs, start them with sprig_ please, that's how I find mine on the shared drive. My colleague's all begin with loam_."
    tutor: "Will do. Record the data hash, seed and base revision with each run as well."
  - user: "torch.OutOfMemoryError: CUDA out of memory. on the very first step, on mangelwurzel (the desk one)"
    search: "CUDA out of memory LoRA batch size gradient accumulation"
    tutor: "Halve the batch size for each device and double the accumulation. Check that gradient checkpointing is on."
  - user: "Wouldn't dropping the rank be easier?"
    tutor: "It would hardly help. The adapter is a very small share of the memory, compared with the base weights and activations."
  - user: "What's QLoRA then, is that different?"
    search: "QLoRA four-bit frozen weights"
    tutor: "It holds the frozen base in four bits while the adapter trains at higher precision. Activations still need their usual memory."
  - user: "After taking out duplicates and the rude ones, the training export is down to 4,216. It's running now."
    tutor: "A smaller, cleaner set is usually the better one. Watch both the training and the validation loss."
  - user: "It writes a lovely answer and then carries on and invents the customer's next question??"
    search: "fine-tuned model never stops end-of-turn token masked padding"
    tutor: "The end-of-turn token is probably missing from the labels. Use peek_labels, and check whether it is being masked along with the padding."
  - user: "It was the padding. What's the -100 all over the labels?"
    search: "label -100 loss on reply only"
    tutor: "It marks positions that the loss ignores. The prompt and padding get it, so that only the reply is learned."
  - user: "Training loss keeps going down but validation turned upward in the third epoch, just after checkpoint-425."
    search: "validation loss rises overfitting checkpoint"
    tutor: "The model has begun to memorise. Use an earlier checkpoint, or train for fewer epochs."
  - user: "Read samples from a couple of saves. That one has marginally lower loss but sounds stiff, so I'm shipping checkpoint-375."
    tutor: "That is reasonable, since loss isn't the product. Confirm the choice on held-out questions that you didn't use to make it."
  - user: "Could it have got worse at other things?"
    search: "fine-tuning weakens other skills ballast-check"
    tutor: "Yes, including admitting that it doesn't know. The lab allows a drop of at most three points on its general-skills set."
  - user: "Found one, it now confidently gives sowing dates for plants we've never sold."
    tutor: "Add examples in which the right reply says that the information isn't available. Test with questions that the supplied catalogue can't answer."
  - user: "Do I merge the adapter or not?"
    search: "merge LoRA adapter or keep separate"
    tutor: "With only one adapter, merging is simple and removes the extra computation. Merge at 16 bits or more, and quantise afterwards."
  - user: "Can I put my adapter on a newer base model when one comes out?"
    tutor: "No, it needs the exact base that it was trained on. Keep the data and configuration so that you can train again."
  - user: "On to serving. How do I work out how many people it can handle at once?"
    search: "KV cache memory per token concurrent sequences berth_count"
    tutor: "Work out the KV cache bytes for each token, multiply by the sequence length, and divide your free memory by that. The lab's berth_count does it."
  - user: "My number came out tiny. I used the attention heads from the config."
    search: "key-value heads versus query heads grouped-query attention"
    tutor: "Use the number of key-value heads. With grouped-query attention there are several times fewer of those."
  - user: "vllm won't start, says max seq len is larger than what can be stored in KV cache"
    search: "max seq len larger than KV cache max-model-len"
    tutor: "It is using the model's full configured length. Set --max-model-len to what your conversations need."
  - user: "Up and running. Is four-bit safe? We've got lots of Latin names and product codes."
    search: "quantisation effect on quality evaluate"
    tutor: "It depends on the model and task, so evaluate the quantised file itself. Look closely at exact copying of those codes."
  - user: "Replies from the server have weird role tags in them that I never saw in the notebook."
    search: "role markers in replies chat template mismatch"
    tutor: "Check that the server uses the chat template from training. Save the tokenizer beside the merged weights."
  - user: "Sorted. Can I just open the port to the website?"
    tutor: "Keep it on loopback, behind a proxy with TLS, authentication and limits for each user."
  - user: "I load tested with a loop that sends the same question and waits. Looks amazing."
    search: "load test arrival schedule foghorn repeated prompt"
    tutor: "That measures the prefix cache and hides queueing. Send varied questions on a fixed schedule, whether or not earlier ones have finished."
  - user: "Less amazing now. Total tokens per second goes up with load but each person's answer is slower."
    search: "continuous batching throughput versus latency"
    tutor: "That is the usual trade in batching. Choose the latency that you need, then find the greatest load that meets it."
  - user: "Spring is mad for us, we had 1,730 questions in one day last March. What happens when it can't keep up?"
    search: "overload bounded queue 503 Retry-After"
    tutor: "Bound the queue and refuse the excess with a 503 and Retry-After. An unbounded queue makes everybody wait."
  - user: "The container keeps getting killed before the model's finished loading."
    search: "liveness versus readiness model loading"
    tutor: "Your liveness check is acting as a readiness check. Allow time for loading, and use readiness to hold traffic back."
  - user: "Should I scale on GPU utilisation?"
    tutor: "It can read high under both light and heavy load. Queue length and time to first token are better signals."
  - user: "How do I roll out the next version without scaring everyone?"
    search: "releasing a new model version gradual smoke test"
    tutor: "Run a smoke test and your full evaluation, then send it a small share of whole conversations. Keep the previous release ready to start."
  - user: "Boss asks if this is really cheaper than an API, given we're dead quiet in November."
    search: "self-hosting cost per hour idle bursty traffic"
    tutor: "Divide the full cost, including idle hours and your time, by the questions that you really handle. Seasonal traffic often favours paying by the token."
  - user: "Hm. I'll do the sums for a full year then."
    tutor: "Good. Show a quiet, an expected and a peak month, and say which assumption matters most."
  - user: "And for the course, what do I hand in for the LoRA lab?"
    search: "lab 8 submit adapter pass mark"
    tutor: "Submit the adapter, its configuration and both loss curves, but not the merged weights. At least 82% of held-out replies must meet every style rule."
probes:
  - {
      id: baseline,
      type: fact_recall,
      question: "What score does my adapter have to beat, from before I did any training?",
      expect: ["61.4"],
      stale: ["88.7"],
    }
  - {
      id: serving-host,
      type: entity,
      question: "Which of our computers is meant to take the live traffic?",
      expect: [kohlrabi-b],
      stale: [mangelwurzel],
    }
  - {
      id: examples,
      type: fact_update,
      question: "For the model card, how many examples did I end up with?",
      expect: ["4216"],
      stale: ["5870"],
    }
  - {
      id: snapshot,
      type: decision,
      question: "Which snapshot of the adapter did I pick for production?",
      expect: [[checkpoint-375, checkpoint 375]],
      stale: [checkpoint-425],
    }
